AllCops:
  # Puppet Server 7's JRuby speaks Ruby 2.6.
  TargetRubyVersion: 2.6
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - packaging/*.spec
    - target/**/*
    - test/resources/**/*

Metrics/AbcSize:
  Max: 30

# Puppet's types and providers are classes in the form of blocks.
Metrics/BlockLength:
  Exclude:
    - module/lib/puppet/{type,provider}/**/*

Metrics/MethodLength:
  Max: 20

# The screen is a walk over Ruby's syntax, which is mostly case statements.
Metrics/ClassLength:
  Max: 130

Metrics/CyclomaticComplexity:
  Max: 10
