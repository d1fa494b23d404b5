# Zeabur's template. It names a GitHub repository by number, so put your copy's number after `repo:`.
#   gh api repos/OWNER/NAME --jq .id
#   npx zeabur template deploy -f deploy/zeabur.yaml
apiVersion: zeabur.com/v1
kind: Template
metadata:
  name: Proofbar
spec:
  description: A body, a voice and a sense of its person for your AI companion
  variables:
    - key: PUBLIC_DOMAIN
      type: DOMAIN
      name: Address
      description: Where your bar will be
  services:
    - name: proofbar
      template: GIT
      domainKey: PUBLIC_DOMAIN
      spec:
        source:
          source: GITHUB
          repo:
          branch: main
        ports:
          - id: web
            port: 8080
            type: HTTP
        volumes:
          - id: data
            dir: /data
        env:
          PORT:
            default: "8080"
          PROOF_OWNER_KEY:
            default: ${PASSWORD}
