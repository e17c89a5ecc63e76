# Terraform with fakelb beside it, so that it can run under `fakelb exec`. "fakelb" is the project's own image.
FROM hashicorp/terraform:1.13
COPY --from=fakelb /fakelb /usr/local/bin/fakelb
