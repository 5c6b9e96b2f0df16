AllCops:
  # Puppet Server 7's JRuby speaks Ruby 2.6.
  TargetRubyVersion: 2.6
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - target/**/*
    - test/resources/**/*

Metrics/AbcSize:
  Max: 30

Metrics/MethodLength:
  Max: 20
