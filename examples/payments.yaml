# Applied through the proxy by the owner of the tenant payments, which the namespace then joins.
apiVersion: v1
kind: Namespace
metadata:
  name: payments-prod
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: checkout
  namespace: payments-prod
data:
  CURRENCY: EUR
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: payments-prod
spec:
  replicas: 2
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      containers:
        - name: checkout
          image: registry.example/payments/checkout:1.0
          envFrom:
            - configMapRef:
                name: checkout
---
apiVersion: v1
kind: Service
metadata:
  name: checkout
  namespace: payments-prod
spec:
  selector:
    app: checkout
  ports:
    - port: 8080
