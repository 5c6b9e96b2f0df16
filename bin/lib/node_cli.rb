# frozen_string_literal: true

# `puppet node`, with Flyloft's actions.
$LOAD_PATH << File.expand_path('../../puppetserver-config', __dir__)
require 'puppet/util/command_line'

# `clean` would take its CA from the machine's own puppet.conf, whatever the --confdir.
Puppet.features.add(:puppetserver_ca) { false }

Puppet::Util::CommandLine.new('puppet', ['node', *ARGV]).execute
