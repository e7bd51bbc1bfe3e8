apiVersion: cert-manager.io/v1alpha2
kind: Certificate
metadata:
  name: shop
spec:
  secretName: shop-tls
  issuerRef:
    name: acme
  # old clients need P-256
  keyAlgorithm: ecdsa
  keySize: 256
