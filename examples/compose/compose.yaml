# docker compose up --wait                     fakelb on 127.0.0.1:4566, with its state in a volume
# docker compose run --rm terraform init       Terraform on ../nlb, against it
# docker compose run --rm terraform apply
name: fakelb

services:
  fakelb:
    build: ../..
    ports: ["127.0.0.1:4566:4566"]
    environment:
      FAKELB_FIXTURES: /fixtures/network.yaml
    volumes:
      - data:/data
      - ../../fixtures:/fixtures:ro
    read_only: true
    cap_drop: [ALL]

  terraform:
    build:
      dockerfile: terraform.Dockerfile
      additional_contexts: {fakelb: "service:fakelb"}
    entrypoint: [fakelb, exec, --endpoint, "http://fakelb:4566", --, terraform]
    profiles: [tools]
    depends_on:
      fakelb: {condition: service_healthy}
    working_dir: /configuration
    volumes:
      - ../nlb:/configuration

volumes:
  data:
