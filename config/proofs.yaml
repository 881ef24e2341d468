# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# A checked proof for each instance of the thesis, and for those of other papers that are proved.
studies: [proofs]

search:
  problems: ["literature:*"]

proofs:
  skip: [lejeune-j15-t20, royset-sato-n9-j15-t15]
