apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: warehouse-monitor
  labels:
    app.kubernetes.io/name: warehouse-monitor
spec:
  # One pod for each shard. Keep it equal to SHARDS below.
  replicas: 2
  podManagementPolicy: Parallel
  serviceName: warehouse-monitor
  selector:
    matchLabels:
      app.kubernetes.io/name: warehouse-monitor
  template:
    metadata:
      labels:
        app.kubernetes.io/name: warehouse-monitor
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: monitor
          image: warehouse-monitor
          args:
            - run
            - --config=/etc/monitor/monitor.yml
            - --listen=0.0.0.0:10880
            - --cache-dir=/var/cache/monitor
            - --shard=$(SHARD)
            - --shards=$(SHARDS)
          env:
            - name: SHARDS
              value: "2"
            # Kubernetes sets this label from version 1.28.
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
            - name: HADOOP_CONF_DIR
              value: /etc/hadoop
          ports:
            - name: http
              containerPort: 10880
          startupProbe:
            httpGet: {path: /-/healthy, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /-/healthy, port: http}
            timeoutSeconds: 10
            periodSeconds: 30
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
            timeoutSeconds: 10
          resources:
            requests: {cpu: 500m, memory: 768Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/monitor, readOnly: true}
            - {name: hadoop, mountPath: /etc/hadoop, readOnly: true}
            - {name: cache, mountPath: /var/cache/monitor}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: warehouse-monitor}
        # core-site.xml and hdfs-site.xml, for a nameservice or Kerberos.
        - name: hadoop
          configMap: {name: hadoop-conf, optional: true}
        - name: tmp
          emptyDir: {}
  # History and the cache. Without them, a restart costs a cold scan and forgets any loss of data.
  volumeClaimTemplates:
    - metadata:
        name: cache
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
