# Checked against the CRDs of external-snapshotter 4.0.0, 6.0.1 and 8.6.0. v1alpha1 has another design.
version: 1
migrations:
  - set: volume-snapshot
    kinds: [VolumeSnapshot, VolumeSnapshotClass, VolumeSnapshotContent]
    from: snapshot.storage.k8s.io/v1beta1
    to: snapshot.storage.k8s.io/v1
    needs: external-snapshotter 4.0
