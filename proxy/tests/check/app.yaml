apiVersion: v1
kind: ConfigMap
metadata:
  name: cart
data:
  greeting: Grüße
---
# Source: a template that rendered to nothing
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
spec:
  selector:
    matchLabels:
      app: cart
  template:
    metadata:
      labels:
        app: cart
    spec:
      containers:
        - name: cart
          image: elsewhere.example/cart:1
