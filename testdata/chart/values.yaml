ingress:
  enabled: true
port: 8080
strategy: {}
