# Applied through the proxy by the owner of the tenant search, which the namespace then joins.
apiVersion: v1
kind: Namespace
metadata:
  name: search-prod
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: indexer
  namespace: search-prod
data:
  SHARDS: "4"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: indexer
  namespace: search-prod
spec:
  replicas: 1
  selector:
    matchLabels:
      app: indexer
  template:
    metadata:
      labels:
        app: indexer
    spec:
      containers:
        - name: indexer
          image: registry.example/search/indexer:1.0
          envFrom:
            - configMapRef:
                name: indexer
---
apiVersion: v1
kind: Service
metadata:
  name: indexer
  namespace: search-prod
spec:
  selector:
    app: indexer
  ports:
    - port: 8080
