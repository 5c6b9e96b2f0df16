# frozen_string_literal: true

# Hiera's `data_hash` backend for one level of a Flyloft elsewhere. flyloft::remote writes its `config`.
Puppet::Functions.create_function(:'flyloft::remote_data') do
  dispatch :remote_data do
    param 'Struct[{config => String[1], level => String}]', :options
    param 'Puppet::LookupContext', :context
  end

  def remote_data(options, context)
    require_relative '../../../../files/remote/client'
    level = options['level']
    context.explain { %(Level "#{level}") }
    client = FlyloftRemote::Client.new(options['config']) { |text| Puppet.warning(text) }
    client.fetch("hiera-data?level=#{FlyloftRemote::Client.escape(level)}", '[]') { |body| values(body) }
  end

  # A hash with numbers as keys comes as rich data.
  def values(body)
    JSON.parse(body, max_nesting: false).to_h do |row|
      [row.fetch('key'), Puppet::Pops::Serialization::FromDataConverter.convert(row.fetch('value'))]
    end
  end
end
