# Checked against the CRDs and change logs of Flux's controllers, from Flux 2.0 to 2.9.
version: 1
migrations:
  - set: flux
    kinds: [Bucket, GitRepository, HelmChart, HelmRepository]
    from: source.toolkit.fluxcd.io/v1beta1
    to: source.toolkit.fluxcd.io/v1beta2

  - set: flux
    kinds: GitRepository
    from: source.toolkit.fluxcd.io/v1beta2
    to: source.toolkit.fluxcd.io/v1
    needs: Flux 2.0
    steps:
      - {drop: spec.gitImplementation, reason: Flux has only one Git implementation left}
      - &accessFrom {drop: spec.accessFrom, reason: Flux never acted on it}

  - set: flux
    kinds: HelmRepository
    from: source.toolkit.fluxcd.io/v1beta2
    to: source.toolkit.fluxcd.io/v1
    needs: Flux 2.3

  - set: flux
    kinds: HelmChart
    from: source.toolkit.fluxcd.io/v1beta2
    to: source.toolkit.fluxcd.io/v1
    needs: Flux 2.3
    steps:
      - {prepend: spec.valuesFile, to: valuesFiles}
      - *accessFrom
    references: spec.sourceRef

  - set: flux
    kinds: Bucket
    from: source.toolkit.fluxcd.io/v1beta2
    to: source.toolkit.fluxcd.io/v1
    needs: Flux 2.4
    steps:
      - *accessFrom

  - set: flux
    kinds: OCIRepository
    from: source.toolkit.fluxcd.io/v1beta2
    to: source.toolkit.fluxcd.io/v1
    needs: Flux 2.6

  - set: flux
    kinds: Kustomization
    from: kustomize.toolkit.fluxcd.io/v1beta1
    to: kustomize.toolkit.fluxcd.io/v1beta2

  - set: flux
    kinds: Kustomization
    from: kustomize.toolkit.fluxcd.io/v1beta2
    to: kustomize.toolkit.fluxcd.io/v1
    needs: Flux 2.0
    steps:
      - {drop: spec.validation, reason: Flux no longer reads it}
      - in: spec
        steps: &oldPatches
          - refuse: patchesStrategicMerge
            reason: patchesStrategicMerge has given way to patches
            help: 'add each one to the end of patches, as text under "patch: |"'
          - refuse: patchesJson6902
            reason: patchesJson6902 has given way to patches
            help: 'add each one to the end of patches, with its target, and its operations as text under "patch: |"'
    references: [spec.sourceRef, "spec.healthChecks[]", "spec.healthCheckExprs[]"]

  - set: flux
    kinds: HelmRelease
    from: helm.toolkit.fluxcd.io/v2beta1
    to: helm.toolkit.fluxcd.io/v2beta2
    needs: Flux 2.2

  - set: flux
    kinds: HelmRelease
    from: helm.toolkit.fluxcd.io/v2beta2
    to: helm.toolkit.fluxcd.io/v2
    needs: Flux 2.3
    steps:
      - {prepend: spec.chart.spec.valuesFile, to: valuesFiles}
      - in: spec.postRenderers[].kustomize
        steps: *oldPatches
    references: [spec.chart.spec.sourceRef, spec.chartRef]

  - set: flux
    kinds: [Alert, Provider, Receiver]
    from: notification.toolkit.fluxcd.io/v1beta1
    to: notification.toolkit.fluxcd.io/v1beta2

  - set: flux
    kinds: [Alert, Provider]
    from: notification.toolkit.fluxcd.io/v1beta2
    to: notification.toolkit.fluxcd.io/v1beta3
    needs: Flux 2.2
    references: spec.eventSources[]

  - set: flux
    kinds: Receiver
    from: notification.toolkit.fluxcd.io/v1beta2
    to: notification.toolkit.fluxcd.io/v1
    needs: Flux 2.0
    references: spec.resources[]

  - set: flux
    kinds: [ImagePolicy, ImageRepository, ImageUpdateAutomation]
    from: image.toolkit.fluxcd.io/v1beta1
    to: image.toolkit.fluxcd.io/v1beta2

  - set: flux
    kinds: [ImagePolicy, ImageRepository]
    from: image.toolkit.fluxcd.io/v1beta2
    to: image.toolkit.fluxcd.io/v1
    needs: Flux 2.7

  - set: flux
    kinds: ImageUpdateAutomation
    from: image.toolkit.fluxcd.io/v1beta2
    to: image.toolkit.fluxcd.io/v1
    needs: Flux 2.7
    steps:
      - refuse: spec.git.commit.messageTemplate
        contains: .Updated
        reason: the template reads .Updated, which Flux 2.7 no longer provides
        help: rewrite it with .Changed
      - refuse: spec.git.commit.messageTemplate
        contains: .Changed.ImageResult
        reason: the template reads .Changed.ImageResult, which Flux 2.7 no longer provides
        help: rewrite it with .Changed.FileChanges or .Changed.Objects
    references: spec.sourceRef
