# frozen_string_literal: true

# `puppetserver ca`. Run by root it gives its files to the user puppet, whom a sandbox does not have.
require 'puppetserver/ca/cli'

Puppetserver::Ca::Utils::FileSystem.prepend(Module.new { define_method(:running_as_root?) { false } })

exit Puppetserver::Ca::Cli.run(ARGV)
