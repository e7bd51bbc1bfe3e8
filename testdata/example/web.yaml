apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: web
spec:
  # anything unmatched lands here
  backend:
    serviceName: web # owned by the shop team
    servicePort: 8080
