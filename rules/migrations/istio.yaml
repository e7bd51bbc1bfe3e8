# Checked against the CRDs of Istio 1.21.0, 1.22.0 and 1.30.3, in which all versions of a kind have one schema.
# EnvoyFilter, ProxyConfig and WasmPlugin have no v1.
version: 1
migrations:
  - set: istio
    kinds: &networking [DestinationRule, Gateway, ServiceEntry, Sidecar, VirtualService, WorkloadEntry, WorkloadGroup]
    from: networking.istio.io/v1alpha3
    to: networking.istio.io/v1beta1

  - set: istio
    kinds: *networking
    from: networking.istio.io/v1beta1
    to: networking.istio.io/v1
    needs: Istio 1.22

  - set: istio
    kinds: [AuthorizationPolicy, PeerAuthentication, RequestAuthentication]
    from: security.istio.io/v1beta1
    to: security.istio.io/v1
    needs: Istio 1.22

  - set: istio
    kinds: Telemetry
    from: telemetry.istio.io/v1alpha1
    to: telemetry.istio.io/v1
    needs: Istio 1.22
