#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/patch'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) { |given| FlyloftNode::Patch.new(given).run }
