# Zeabur's template, for those who prefer a command to the dashboard's steps in docs/setup.md.
# Zeabur names a GitHub repository by its number, and each fork has its own. With GitHub's `gh` signed in and
# your fork in place of YOUR_NAME/proofbar, these commands fill the number in and deploy:
#   sed "/^ *repo:/s/YOUR_FORKS_NUMBER/$(gh api repos/YOUR_NAME/proofbar --jq .id)/" deploy/zeabur.yaml > my-zeabur.yaml
#   npx zeabur template deploy -f my-zeabur.yaml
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
          repo: YOUR_FORKS_NUMBER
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
