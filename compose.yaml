# Proofbar behind Caddy, which gets and renews the certificate.
#   DOMAIN=bar.example.com docker compose up -d
services:
  proofbar:
    build: .
    restart: unless-stopped
    user: proofbar
    stop_grace_period: 20s
    environment:
      PROOF_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to the name that points at this server}
      # No port is published, so only Caddy can reach it.
      PROOF_TRUSTED_PROXIES: "*"
      PROOF_COMMAND: docker compose exec proofbar proofbar
    volumes:
      - data:/data

  caddy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN} --to proofbar:8791
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data

volumes:
  data:
  certificates:
