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
    image: hashicorp/terraform:1.13
    profiles: [tools]
    depends_on:
      fakelb: {condition: service_healthy}
    environment:
      AWS_ENDPOINT_URL: http://fakelb:4566
      AWS_ACCESS_KEY_ID: test
      AWS_SECRET_ACCESS_KEY: test
      AWS_REGION: us-east-1
      AWS_EC2_METADATA_DISABLED: "true"
    working_dir: /configuration
    volumes:
      - ../nlb:/configuration

volumes:
  data:
