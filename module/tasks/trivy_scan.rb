#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/compliance'
require_relative '../files/tasks/scanner_ownership'
require_relative '../files/tasks/task'
require_relative '../files/tasks/trivy'

FlyloftNode::Task.run(__FILE__) do |given|
  compliance = FlyloftNode::Compliance.new(given)
  raise FlyloftNode::Failure, "There is no #{given['scan_path']}" unless File.exist?(given['scan_path'])

  trivy = FlyloftNode::Trivy.new(given['trivy_mirror'])
  FlyloftNode::ScannerOwnership.new(trivy, given['console_instance']).install if given['install']
  findings = trivy.scan(given['scan_path'], given['scanners'], offline: given['offline'])
  compliance.post(trivy.name, trivy.version, findings)
end
