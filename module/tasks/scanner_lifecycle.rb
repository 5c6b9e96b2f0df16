#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/openscap'
require_relative '../files/tasks/scanner_ownership'
require_relative '../files/tasks/task'
require_relative '../files/tasks/trivy'

FlyloftNode::Task.run(__FILE__) do |given|
  name, action, version = given.values_at('scanner', 'action', 'version')
  if name == 'openscap' && %w[install upgrade].include?(action) && !version
    raise FlyloftNode::Failure, "OpenSCAP needs 'version', the exact version of its package"
  end
  if name == 'trivy' && ![nil, FlyloftNode::Trivy::VERSION].include?(version)
    raise FlyloftNode::Failure, "The only Trivy that is pinned is #{FlyloftNode::Trivy::VERSION}"
  end

  scanner = name == 'trivy' ? FlyloftNode::Trivy.new(given['trivy_mirror']) : FlyloftNode::OpenScap.new(version)
  ownership = FlyloftNode::ScannerOwnership.new(scanner, given['console_instance'])
  ownership.public_send(action) unless action == 'inspect'
  { scanner: name, action: action }.merge(ownership.report)
end
