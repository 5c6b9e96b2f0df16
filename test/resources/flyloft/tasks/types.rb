# Holds the tasks' own check of each declared type against Puppet's, and prints where they differ.
require 'json'
require 'puppet'

mod = ARGV.fetch(0)
require "#{mod}/files/tasks/parameter_type"
random = Random.new(8)
letters = "aZ09_-+.:/~ \n;é".chars
words = ['', 'auto', 'AUTO', 'never', 'vuln', 'trivy', 'https://x/y', '/a'] +
        Array.new(300) { Array.new(random.rand(1..4)) { letters.sample(random: random) }.join }
values = [nil, true, false, 0, 1, 86_400, 86_401, 1.5, {}, { 'a' => 1 }, [], [1], [nil]] + words + words.map { |it| [it] }
tasks = Dir["#{mod}/tasks/*.json"].map { |file| JSON.parse(File.read(file)) }
parameters = tasks.flat_map { |task| task['parameters'].values }
types = parameters.group_by { |rules| rules['type'] }
differences = types.flat_map do |text, uses|
  puppets = Puppet::Pops::Types::TypeParser.singleton.parse(text)
  ours = FlyloftNode::ParameterType.parse(text)
  wrong = values.reject { |value| puppets.instance?(value) == ours.call(value) } +
          uses.map { |rules| rules['default'] }.compact.reject { |value| puppets.instance?(value) }
  wrong.map { |value| "#{text}: #{value.inspect}" }
end
puts JSON.generate(tasks: tasks.size, differences: differences)
