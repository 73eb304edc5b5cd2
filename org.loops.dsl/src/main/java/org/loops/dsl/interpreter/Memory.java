package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.loops.dsl.ir.Program;

/** What {@code [address]} reaches. Only the pages that were written take up room. */
public final class Memory {
  private static final int PAGE_BYTES = 256;

  private final List<Program.Allocation> valid;
  private final Map<Long, Bytes> pages = new HashMap<>();
  private final Optional<Device> device;

  /** Answers each access itself. A byte is unsigned, and may be without a value. */
  public interface Device {
    OptionalInt read(long address);

    void write(long address, OptionalInt value);
  }

  /** These ranges can be used, and start without values. */
  public Memory(List<Program.Allocation> ranges) {
    valid = new ArrayList<>(ranges);
    device = Optional.empty();
  }

  /** Every address can be used. */
  public Memory(Device all) {
    valid = List.of(new Program.Allocation(BigInteger.ZERO, BigInteger.ONE.shiftLeft(Long.SIZE)));
    device = Optional.of(all);
  }

  /** Adds a range with this content to a memory that began empty, and gives its address. */
  public BigInteger allocate(Bytes content, int pointerBits) {
    // Far enough apart that no overrun of one buffer lands in the next.
    BigInteger address = BigInteger.valueOf(valid.size() + 1L).shiftLeft(pointerBits / 2 + 8);
    valid.add(new Program.Allocation(address, BigInteger.valueOf(content.length())));
    write(address, content);
    return address;
  }

  /** Ranges that touch serve as one. */
  boolean isValid(BigInteger address, int length) {
    BigInteger end = address.add(BigInteger.valueOf(length));
    Optional<BigInteger> next = Optional.of(address);
    while (next.isPresent() && next.get().compareTo(end) < 0) {
      next = endOfRangeAt(next.get());
    }
    return next.isPresent();
  }

  private Optional<BigInteger> endOfRangeAt(BigInteger address) {
    for (Program.Allocation range : valid) {
      BigInteger end = range.address().add(range.size());
      if (range.address().compareTo(address) <= 0 && address.compareTo(end) < 0) {
        return Optional.of(end);
      }
    }
    return Optional.empty();
  }

  public Bytes read(BigInteger address, int length) {
    Bytes content = Bytes.unset(length);
    for (int at = 0; at < length; at++) {
      long place = address.longValue() + at;
      Bytes page = pages.get(Math.floorDiv(place, PAGE_BYTES));
      if (device.isPresent()) {
        int index = at;
        device.get().read(place).ifPresent(value -> content.set(index, (byte) value));
      } else if (page != null) {
        content.paste(at, page, Math.floorMod(place, PAGE_BYTES));
      }
    }
    return content;
  }

  void write(BigInteger address, Bytes content) {
    for (int at = 0; at < content.length(); at++) {
      long place = address.longValue() + at;
      if (device.isPresent()) {
        device.get().write(place, content.get(at));
      } else {
        pages
            .computeIfAbsent(Math.floorDiv(place, PAGE_BYTES), number -> Bytes.unset(PAGE_BYTES))
            .paste(Math.floorMod(place, PAGE_BYTES), content, at);
      }
    }
  }

  /** In bytes, of all the pages that were written. */
  long size() {
    return (long) pages.size() * PAGE_BYTES;
  }
}
