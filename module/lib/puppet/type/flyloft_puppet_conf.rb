# frozen_string_literal: true

require 'puppet/settings/ini_file'
require 'stringio'

Puppet::Type.newtype(:flyloft_puppet_conf) do
  @doc = "Settings that belong together in the server's section of puppet.conf. It is private to flyloft::remote."

  newparam(:name, namevar: true) { desc 'What they are for.' }
  newparam(:path) { desc 'The file, which must be there.' }
  newparam(:settings) { desc 'Their values by name.' }

  newproperty(:ensure) do
    desc "Whether they all have these values. `absent` removes them only then, and so never another's."

    newvalue(:present) { resource.edit { |conf, name, value| conf.set('server', name, value) } }
    newvalue(:absent) { resource.edit { |conf, name, _value| conf.delete('server', name) } }

    def retrieve
      conf = Puppet::Settings::IniFile.parse(resource.text)
      resource[:settings].all? { |name, value| conf.setting('server', name)&.value == value } ? :present : :absent
    end

    def change_to_s(_from, to)
      "#{to == :present ? 'set' : 'removed'} #{resource[:settings].keys.join(' and ')}"
    end
  end

  def text
    StringIO.new(File.read(self[:path], encoding: 'UTF-8'))
  end

  def edit
    content = text
    Puppet::Settings::IniFile.update(content) { |conf| self[:settings].each { |name, value| yield conf, name, value } }
    Puppet::Util.replace_file(File.realpath(self[:path]), 0o644) { |file| file.write(content.string) }
  end
end
