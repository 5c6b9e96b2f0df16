package flyloft.cli;

import picocli.CommandLine.Command;

/** {@code puppetserver flyloft ca}: all that {@code puppetserver ca} cannot do over HTTP. */
@Command(
    name = "ca",
    description = "Sets up, moves and maintains the CA. See docs/ca.md.",
    subcommands = {
      CaSetup.Init.class,
      CaTransfer.Import.class,
      CaTransfer.Export.class,
      CaSetup.Request.class,
      CaSetup.Install.class,
      CaSetup.Extend.class,
      CaGenerate.class,
      CaCertificates.Expiring.class,
      CaCertificates.Revoke.class,
      CaCertificates.Prune.class,
      CaCertificates.Delete.class,
      CaTokens.class,
      CaInfra.class,
      CaSecretsCommand.class,
      CaSpaces.class,
      CaAuthorities.class
    })
final class CaCommand {}
