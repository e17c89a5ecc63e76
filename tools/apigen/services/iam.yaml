operations:
  - DeleteServerCertificate
  - GetServerCertificate
  - ListServerCertificates
  - ListServerCertificateTags
  - TagServerCertificate
  - UntagServerCertificate
  - UpdateServerCertificate
  - UploadServerCertificate
