# Someone outside Terraform changes the web ACL between the provider's read and its write.
faults:
  - name: another-writer
    match: {service: wafv2, operation: UpdateWebACL}
    times: 1
    conflict: true
