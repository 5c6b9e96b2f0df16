# Compiles each [family, code] of standard input, and prints its resources or its error. Nothing is applied.
require 'json'
require 'puppet'

Puppet.initialize_settings(%W[--confdir #{Dir.home}/conf --vardir #{Dir.home}/var --codedir #{Dir.home}/code
                              --certname node.example.test --strict error --strict_variables])
answers = JSON.parse($stdin.read).map do |family, code|
  Puppet[:code] = code
  environment = Puppet::Node::Environment.create(:production, ARGV)
  facts = Puppet::Node::Facts.new('node.example.test', 'os' => { 'family' => family, 'architecture' => 'aarch64' })
  node = Puppet::Node.new('node.example.test', environment: environment, facts: facts)
  Puppet.override(current_environment: environment, environments: Puppet::Environments::Static.new(environment)) do
    node.trusted_data = { 'certname' => node.name }
    Puppet::Parser::Compiler.compile(node).resources.to_h { |resource| [resource.ref, resource.to_data_hash['parameters']] }
  end
rescue Puppet::Error => e
  { 'error' => e.message }
end
puts JSON.generate(answers)
