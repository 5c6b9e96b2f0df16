# frozen_string_literal: true

# Usage: classify.rb token|certificate
# Makes each call of puppet-classify, and checks the state that it leaves.
require 'puppetclassify'

def expect(wanted, found)
  raise "expected #{wanted.inspect}, but found #{found.inspect}" unless wanted == found
end

settings = { 'ca_certificate_path' => ENV.fetch('CA_CERT') }
if ARGV[0] == 'token'
  settings['token'] = ENV.fetch('ADMIN_TOKEN')
else
  settings.merge!('certificate_path' => ENV.fetch('ADMIN_CERT'), 'private_key_path' => ENV.fetch('ADMIN_KEY'))
end
client = PuppetClassify.new("#{ENV.fetch('CLASSIFIER_URL')}/classifier-api", settings)
groups = client.groups
before = groups.get_groups

time = { 'name' => 'Time', 'parent' => groups.get_group_id('All Nodes'), 'environment' => 'classified',
         'classes' => { 'ntp' => { 'burst' => true } } }
client.validate.validate_group(time)
id = groups.create_group(time)
expect(id, groups.get_group_id('Time'))
child = groups.create_group(time.merge('name' => 'Stratum', 'parent' => id,
                                       'id' => '7d3c1a52-0b1e-4c55-9f43-2a6f8f0c9d11'))
expect(id, groups.get_group(child)['parent'])

classes = { 'ntp' => { 'servers' => ['a'] } }
groups.update_group('id' => id, 'classes' => { 'ntp' => { 'burst' => nil, 'servers' => ['a'] } })
expect(classes, groups.get_group(id)['classes'])

groups.pin_nodes(id, %w[one two three])
groups.unpin_nodes(id, %w[two])
expect(['three'], client.commands.unpin_from_all(%w[three])['nodes'].map { |node| node['name'] })
expect(['or', %w[= name one]], groups.get_group(id)['rule'])
expect(classes, client.classification.get('one')['classes'])
expect(classes, client.classification.explain('one', 'fact' => {})['final_classification']['classes'])
expect(%w[= certname one], client.rules.translate(%w[= name one])['query'])

client.environments.create_environment('announced')
expect('announced', client.environments.get_environment('announced')['name'])
client.update_classes.update
expect(['classified'], client.environments.get_environments.map { |it| it['name'] } & %w[announced classified])
expect(%w[servers burst], client.classes.get_environment_class('classified', 'ntp')['parameters'].keys)
expect(true, (client.classes.get_environment_classes('classified') - client.classes.get_classes).empty?)
expect(String, client.last_class_update.get['last_update'].class)
expect(Array, client.nodes.get_nodes.class)

saved = groups.get_groups
groups.delete_group(child)
expect(saved.size - 1, groups.get_groups.size)
client.import_hierarchy.import(saved)
expect('Stratum', groups.get_group(child)['name'])
[child, id].each { |group| groups.delete_group(group) }
expect(before, groups.get_groups)
puts 'done'
