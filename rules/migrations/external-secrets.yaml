# Checked against the CRDs of External Secrets 0.15.0, 0.16.2, 0.17.0 and 2.9.0, and the upgrade guide of 0.15.0.
version: 1
migrations:
  - set: external-secrets
    kinds: ExternalSecret
    from: external-secrets.io/v1alpha1
    to: external-secrets.io/v1beta1
    needs: External Secrets 0.5
    steps:
      - in: spec.dataFrom[]
        steps:
          - wrap: extract
      - {default: spec.target.template.engineVersion, old: v1, new: v2}

  - set: external-secrets
    kinds: [SecretStore, ClusterSecretStore]
    from: external-secrets.io/v1alpha1
    to: external-secrets.io/v1beta1
    needs: External Secrets 0.5
    steps:
      - in: spec.provider.kubernetes.auth
        steps:
          - {move: serviceAccount.serviceAccount, to: serviceAccount}

  - set: external-secrets
    kinds: ExternalSecret
    from: external-secrets.io/v1beta1
    to: external-secrets.io/v1
    needs: External Secrets 0.16
    steps:
      - in: spec
        steps: &oldEngine
          - refuse: target.template.engineVersion
            equals: v1
            reason: the template is written for engine v1, which is gone
            help: "rewrite it for engine v2, and set engineVersion: v2"

  - set: external-secrets
    kinds: ClusterExternalSecret
    from: external-secrets.io/v1beta1
    to: external-secrets.io/v1
    needs: External Secrets 0.16
    steps:
      - in: spec.externalSecretSpec
        steps: *oldEngine

  - set: external-secrets
    kinds: [SecretStore, ClusterSecretStore]
    from: external-secrets.io/v1beta1
    to: external-secrets.io/v1
    needs: External Secrets 0.16
    steps:
      - refuse: spec.provider.fake.data[].valueMap
        reason: the fake provider no longer takes valueMap
        help: write the map as JSON text under value
