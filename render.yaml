# Render's blueprint. A disk needs a paid plan, and without one every deploy erases the data.
services:
  - type: web
    name: proofbar
    runtime: docker
    plan: starter
    healthCheckPath: /healthz
    envVars:
      - key: PROOF_OWNER_KEY
        generateValue: true
    disk:
      name: data
      mountPath: /data
      sizeGB: 1
