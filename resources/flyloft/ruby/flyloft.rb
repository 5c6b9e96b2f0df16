# frozen_string_literal: true

require 'json'
require 'puppet/indirector/catalog/compiler'

# Loaded first into each JRuby, after Puppet.
module Flyloft
  INDIRECTIONS = %i[node facts catalog report resource file_content file_metadata].freeze

  class << self
    attr_reader :bridge

    def bridge=(bridge)
      @bridge = bridge
      bridge.describe_puppet(JSON.generate(description))
    end

    # The tracer hooks private methods of Puppet. If one is gone, it cannot vouch for any catalog.
    def hook(target, hooks)
      missing = (hooks.instance_methods + hooks.private_instance_methods).find do |name|
        !target.method_defined?(name) && !target.private_method_defined?(name)
      end
      missing ? bridge.cannot_trace("this Puppet has no #{target}##{missing}") : target.prepend(hooks)
    end

    private

    # The fields of flyloft.puppet.PuppetSettings.
    def description
      names = Puppet.settings.each_key.to_a
      {
        values: names.to_h { |name| [name, setting_text(name)] },
        pathSettings: names.select { |name| Puppet.settings.setting(name).is_a?(Puppet::Settings::FileSetting) },
        termini: termini,
        serverFacts: Puppet::Resource::Catalog.indirection.terminus(:compiler).instance_variable_get(:@server_facts),
        runtime: "Puppet #{Puppet.version}, #{RUBY_ENGINE} #{RUBY_ENGINE_VERSION}"
      }
    end

    # Puppet fails on reading some settings that it never uses, such as config_version with $environment.
    def setting_text(name)
      value = Puppet.settings[name]
      value.is_a?(Enumerable) ? value.to_a.join(',') : value.to_s
    rescue Puppet::Error, Puppet::Settings::SettingsError
      ''
    end

    def termini
      INDIRECTIONS.each_with_object({}) do |name, all|
        indirection = Puppet::Indirector::Indirection.instance(name)
        all[name] = indirection&.terminus_class.to_s
        all["#{name}.cache"] = indirection&.cache_class.to_s
      end
    end
  end
end
Flyloft
