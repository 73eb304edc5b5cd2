package org.loops.dsl.ide.cli;

import org.loops.dsl.driver.Processor;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/**
 * The processor, which decides the intrinsics and the width of an address even where no code is
 * made.
 */
final class ArchFlag {
  @Option(names = "-arch", paramLabel = "NAME", description = "x86-64 (default), arm-m4 or riscv.")
  String name = Processor.X86_64.toString();

  Processor processor(CommandSpec command) {
    return Choice.of(command, "-arch", name, Choice.among(Processor.values()));
  }
}
