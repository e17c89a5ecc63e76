# A web ACL's lock token is a second old when the client gets it, so writers that start together all hold the same one.
faults:
  - name: slow-read
    match: {service: wafv2, operation: GetWebACL}
    delay: 1s
