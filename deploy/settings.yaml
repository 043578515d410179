# What the service and the training share. Keys are in the Secret `outfitter`: see docs/operations.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: outfitter
data:
  OUTFITTER_STORE: s3://my-bucket/outfitter
  AWS_REGION: eu-west-1
---
# Give this one read access to the prefix.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: outfitter
automountServiceAccountToken: false
---
# Give this one read, write and delete access to the prefix.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: outfitter-training
automountServiceAccountToken: false
