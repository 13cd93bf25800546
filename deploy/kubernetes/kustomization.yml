apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - service.yml
  - statefulset.yml

# The ConfigMap's name follows its content, so a changed configuration restarts the pods.
configMapGenerator:
  - name: warehouse-monitor
    files: [monitor.yml]

images:
  - name: warehouse-monitor
    newName: registry.example.com/warehouse-monitor
    newTag: 0.2.0
