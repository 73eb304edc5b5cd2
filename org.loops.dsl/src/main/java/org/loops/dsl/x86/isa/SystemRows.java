package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.X86Register.RAX;
import static org.loops.dsl.x86.isa.X86Register.RCX;
import static org.loops.dsl.x86.isa.X86Register.RDX;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Port;

/** Fences, cache control and time stamps. No input determines a time stamp: it has no meaning. */
final class SystemRows {
  private static final List<Size> UNSIZED = Size.only(64);

  static final List<Family> FAMILIES =
      List.of(
          doit("LFENCE", "waits for all earlier instructions, and so stops speculation", UNSIZED)
              .as(SystemRows::effect),
          doit("MFENCE", "orders earlier loads and stores before later ones", UNSIZED)
              .as(SystemRows::effect),
          doit("SFENCE", "orders earlier stores before later ones", UNSIZED).as(SystemRows::effect),
          family("CLFLUSH", "evicts the line at an address from every cache", UNSIZED)
              .as(row -> onLine(row).is(Trait.FAULTS_AT_ADDRESS)),
          family("PREFETCHT0", "asks for the line at an address in every cache", UNSIZED)
              .as(SystemRows::onLine),
          family(
                  "PREFETCHT1",
                  "asks for the line at an address from the second cache level on",
                  UNSIZED)
              .as(SystemRows::onLine),
          family(
                  "PREFETCHT2",
                  "asks for the line at an address from the third cache level on",
                  UNSIZED)
              .as(SystemRows::onLine),
          family("PREFETCHNTA", "asks for the line at an address, for a single use", UNSIZED)
              .as(SystemRows::onLine),
          family("RDTSC", "gives the high and the low 32 bits of the time stamp counter", FROM_32)
              .as(row -> effect(row).clearsFrom32().out(RDX, RAX)),
          family(
                  "RDTSCP",
                  "is RDTSC after all earlier instructions, and also gives the processor's id",
                  FROM_32)
              .as(row -> effect(row).clearsFrom32().needs(X86Feature.RDTSCP).out(RDX, RAX, RCX)));

  private SystemRows() {}

  private static Row effect(Row row) {
    return row.is(Trait.SIDE_EFFECT).form();
  }

  private static Row onLine(Row row) {
    return row.is(Trait.SIDE_EFFECT).in(new Port.Address(0, 64)).form(M);
  }
}
