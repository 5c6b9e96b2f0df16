# frozen_string_literal: true

module Flyloft
  # Tells Java how Puppet is set up, as the fields of flyloft.puppet.PuppetSettings. It is loaded last.
  module Description
    INDIRECTIONS = %i[node facts catalog report resource file_content file_metadata].freeze

    def self.fields
      names = Puppet.settings.each_key.to_a
      {
        values: names.to_h { |name| [name, setting_text(name)] },
        pathSettings: names.select { |name| Puppet.settings.setting(name).is_a?(Puppet::Settings::FileSetting) },
        termini: termini,
        serverFacts: Puppet::Resource::Catalog.indirection.terminus(:compiler).instance_variable_get(:@server_facts),
        runtime: "Puppet #{Puppet.version}, #{RUBY_ENGINE} #{RUBY_ENGINE_VERSION}",
        oidNames: Puppet::Server::PuppetConfig.oid_defns.reverse.to_h { |oid, name| [oid.to_s, name.to_s] }
      }
    end

    # Puppet fails on reading some settings that it never uses, such as config_version with $environment.
    def self.setting_text(name)
      value = Puppet.settings.value(name)
      value.is_a?(Enumerable) ? value.to_a.join(',') : value.to_s
    rescue Puppet::Error, Puppet::Settings::SettingsError
      ''
    end

    def self.termini
      INDIRECTIONS.each_with_object({}) do |name, all|
        indirection = Puppet::Indirector::Indirection.instance(name)
        all[name] = indirection&.terminus_class.to_s
        all["#{name}.cache"] = indirection&.cache_class.to_s
      end
    end

    Flyloft.bridge.describe_puppet(JSON.generate(fields))
  end
end
