version: 5
hierarchy:
  - name: Flyloft, as Stagehand asks it
    data_hash: wired::level
    uris: ['nodes/%{trusted.certname}', 'group/%{trusted.external.psh.primary_group}', common]
