# Checked against the experimental CRDs of Gateway API 0.5.0 to 1.6.1, and the change log of 1.1.
version: 1
migrations:
  - set: gateway-api
    kinds: [GatewayClass, Gateway, HTTPRoute, ReferenceGrant]
    from: gateway.networking.k8s.io/v1alpha2
    to: gateway.networking.k8s.io/v1beta1
    needs: Gateway API 0.6

  - set: gateway-api
    kinds: [GatewayClass, Gateway, HTTPRoute]
    from: gateway.networking.k8s.io/v1beta1
    to: gateway.networking.k8s.io/v1
    needs: Gateway API 1.0

  - set: gateway-api
    kinds: ReferenceGrant
    from: gateway.networking.k8s.io/v1beta1
    to: gateway.networking.k8s.io/v1
    needs: Gateway API 1.5

  - set: gateway-api
    kinds: GRPCRoute
    from: gateway.networking.k8s.io/v1alpha2
    to: gateway.networking.k8s.io/v1
    needs: Gateway API 1.1

  - set: gateway-api
    kinds: BackendTLSPolicy
    from: gateway.networking.k8s.io/v1alpha2
    to: gateway.networking.k8s.io/v1alpha3
    needs: Gateway API 1.1
    steps:
      - refuse: spec.targetRef.namespace
        reason: a BackendTLSPolicy now applies only within its own namespace
        help: put the policy in the namespace of its target, and remove this line
      - in: spec
        steps:
          - {move: targetRef, to: targetRefs}
          - list: targetRefs
          - {move: tls, to: validation}
          - {move: validation.caCertRefs, to: validation.caCertificateRefs}
          - {move: validation.wellKnownCACerts, to: validation.wellKnownCACertificates}

  - set: gateway-api
    kinds: BackendTLSPolicy
    from: gateway.networking.k8s.io/v1alpha3
    to: gateway.networking.k8s.io/v1
    needs: Gateway API 1.4

  - set: gateway-api
    kinds: TLSRoute
    from: gateway.networking.k8s.io/v1alpha2
    to: gateway.networking.k8s.io/v1alpha3
    needs: Gateway API 1.4
    steps:
      - refuse: spec.hostnames
        absent: true
        reason: a TLSRoute must now name its hosts
        help: add hostnames, with the names that the listener accepts
      - &oneRule
        refuse: spec.rules
        longerThan: 1
        reason: this kind of route now takes one rule
        help: gather the backends in one rule, and give them weights

  - set: gateway-api
    kinds: TLSRoute
    from: gateway.networking.k8s.io/v1alpha3
    to: gateway.networking.k8s.io/v1
    needs: Gateway API 1.5

  - set: gateway-api
    kinds: [TCPRoute, UDPRoute]
    from: gateway.networking.k8s.io/v1alpha2
    to: gateway.networking.k8s.io/v1
    needs: Gateway API 1.6
    steps:
      - *oneRule
