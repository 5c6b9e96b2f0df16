# frozen_string_literal: true

Puppet::Type.newtype(:flyloft_platform_lock) do
  @doc = <<~DOC
    The work of the class flyloft::platform_lock, and private to it. Puppet goes through the properties in this
    order, also after one has failed, so a failed install is still locked and observed.
  DOC

  newparam(:directory, namevar: true) { desc 'Where the manifests are.' }
  newparam(:family) { desc 'debian, redhat, suse or windows.' }
  newparam(:packages) { desc 'Each with a name, and with an evr if it is locked.' }
  newparam(:contract) { desc 'What the desired manifest holds.' }

  # Each is in order when the provider finds no drift, and that is asked only when its turn has come.
  { desired: %i[written], versions: %i[installed], locks: %i[locked unlocked], observed: %i[written] }
    .each do |name, values|
    newproperty(name) do
      desc "Whether the #{name} part is #{values.join(' or ')}."
      newvalues(*values)

      define_method(:retrieve) { :unknown }
      define_method(:insync?) { |_| (@drift = provider.drift(name)).empty? }
      define_method(:sync) { provider.mend(name) }
      define_method(:is_to_s) { |_| "'#{@drift&.join('; ') || 'unknown'}'" } # rubocop:disable Naming/PredicateName
    end
  end
end
