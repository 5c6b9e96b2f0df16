Puppet::Functions.create_function(:'wired::level') do
  dispatch :level do
    param 'Hash', :options
    param 'Puppet::LookupContext', :context
  end

  def level(options, _context)
    target = "@URL@/api/v1/hiera-data?#{URI.encode_www_form(level: options['uri'])}"
    rows = Puppet::Util::Execution.execute(['curl', '-fsS', '-H', 'Authorization: Bearer @TOKEN@', target])
    JSON.parse(rows).to_h { |row| row.values_at('key', 'value') }
  end
end
