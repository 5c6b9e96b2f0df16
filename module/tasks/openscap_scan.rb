#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/compliance'
require_relative '../files/tasks/openscap'
require_relative '../files/tasks/scanner_ownership'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) do |given|
  compliance = FlyloftNode::Compliance.new(given)
  openscap = FlyloftNode::OpenScap.new
  FlyloftNode::ScannerOwnership.new(openscap, given['console_instance']).install if given['install']
  findings = openscap.scan(given['profile'], given['datastream'])
  compliance.post(openscap.name, openscap.version, findings)
end
