#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/compliance'
require_relative '../files/tasks/inspector'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) do |given|
  compliance = FlyloftNode::Compliance.new(given)
  inspector = FlyloftNode::Inspector.new(given['inspector_path'])
  compliance.post('puppet-inspector', inspector.version, inspector.scan(given['profile']))
end
