#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/recert'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) { |given| FlyloftNode::Recert.new(given).run }
