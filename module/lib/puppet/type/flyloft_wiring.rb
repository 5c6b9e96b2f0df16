# frozen_string_literal: true

require_relative '../../puppet_x/flyloft/wiring'

Puppet::Type.newtype(:flyloft_wiring) do
  @doc = "Flyloft's part in one of Puppet Server's own files. It is private to flyloft::server."

  newparam(:path, namevar: true) { desc 'The file, which must be there.' }
  newparam(:content) { desc 'The rules, the services, or the directory of the jars.' }
  newparam(:cadir) { desc "The stock CA's directory." }

  newparam(:kind) do
    desc 'What the file is.'
    newvalues(:auth_rules, :ca, :plugins)
  end

  newproperty(:ensure) do
    desc 'Whether the file has that part.'
    newvalue(:present) { resource.write(resource.wired) }
    newvalue(:absent) { resource.write(resource.restored) }

    def retrieve
      return :absent if !File.exist?(resource[:path]) && should == :absent
      return :present if should == :present && resource.text == resource.wired

      resource.text == resource.stock ? :absent : :outdated
    end

    def change_to_s(_from, to)
      to == :present ? "wrote Flyloft's part" : "took Flyloft's part out"
    end
  end

  def text
    File.binread(self[:path])
  rescue Errno::ENOENT
    raise Puppet::Error, "#{self[:path]} is missing. Install Puppet Server before flyloft::server is applied"
  end

  def stock
    PuppetX::Flyloft::Wiring.undo(text)
  end

  def wired
    PuppetX::Flyloft::Wiring.public_send(self[:kind], stock, self[:content].b)
  end

  # Without its serial, the stock CA would not start, or would make a new CA that no agent trusts.
  def restored
    return stock unless stock.match?(PuppetX::Flyloft::Wiring::STOCK_CA) && !File.exist?("#{self[:cadir]}/serial")

    raise Puppet::Error, "The CA is in Flyloft's database. Stop Puppet Server, move #{self[:cadir]} away, and run " \
                         "as puppet: puppetserver flyloft ca export #{self[:cadir]}"
  end

  def write(content)
    Puppet::Util.replace_file(File.realpath(self[:path]), 0o644) { |file| file.binmode.write(content) }
  end
end
