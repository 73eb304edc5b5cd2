package org.loops.dsl.backend.emit;

import java.util.Set;
import java.util.regex.Pattern;

/** Chooses the names in a C header. Jasmin allows many that mean something else in C or C++. */
final class CHeaderNames {
  /** Keywords, and what the compiler and {@code stdint.h} define. */
  private static final String ALWAYS =
      """
      alignas alignof and and_eq asm auto bitand bitor bool break case catch char char(8|16|32)_t
      class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit
      continue decltype default delete do double dynamic_cast else enum errno explicit export extern
      false float for friend goto if inline int linux long main mutable namespace new noexcept not
      not_eq NULL nullptr operator or or_eq private protected public register reinterpret_cast
      requires restrict return short signed sizeof static static_assert static_cast std struct switch
      template this thread_local throw true try typedef typeid typename typeof typeof_unqual union
      unix unsigned using virtual void volatile wchar_t while xor xor_eq
      u?int(_least|_fast)?([0-9]+|ptr|max)_t U?INT(_LEAST|_FAST)?([0-9]+|PTR|MAX)_(MIN|MAX|WIDTH|C)
      (PTRDIFF|SIG_ATOMIC|R?SIZE|WCHAR|WINT)_(MIN|MAX|WIDTH) _[A-Z].* __.*__ __m[0-9]+.* _.*_t
      """;

  /** What the header of the vector types brings along from {@code stdlib.h}. */
  private static final String WITH_VECTORS =
      """
      (BIG|LITTLE|PDP)_ENDIAN BYTE_ORDER EXIT_(FAILURE|SUCCESS) FD_(CLR|ISSET|SET|SETSIZE|ZERO)
      MB_CUR_MAX NFDBITS RAND_MAX W(IF)?(CONTINUED|EXITED|SIGNALED|STOPPED)
      W(EXITSTATUS|NOHANG|NOWAIT|STOPSIG|TERMSIG|UNTRACED) a64l abort l?l?(abs|div) aligned_alloc alloca
      arc4random(_buf|_uniform)? (at|at_quick_|on_|quick_)?exit ato(f|i|l|ll) [bl]e(16|32|64)toh
      hto[bl]e(16|32|64) bsearch (c|m|re|v)alloc canonicalize_file_name (clear|get|put|set|unset)env
      ([dejlmns]rand|lcong|seed)48(_r)? q?[efg]cvt(_r)? fd_mask fd_set free getloadavg getsubopt
      (get|grant|unlock)pt (init|set)state(_r)? l64a mblen mbstowcs mbtowc mk(d|o?s)?temps?(64)?
      offsetof posix_memalign posix_openpt p?select ptsname(_r)? qsort(_r)? s?rand(om)?(_r)?
      reallocarray realpath rpmatch secure_getenv str(to|from)(d|f[0-9]*x?|ld|u?(l|ll|q))(_l)? system
      u_char u_?(int|long|short) wcstombs wctomb pthread(_.*)?_t u_(int[0-9]+|quad)_t
      (blkcnt|blksize|[cd]addr|clock|clockid|comparison_fn|dev|l?l?div|fs(blk|fil)cnt|ino|l?off)(64)?_t
      ((fs|g|p|u)?id|key|locale|max_align|mode|nlink|nullptr|ptrdiff|quad|register|sigset|s?size)_t
      (s?useconds|timer?)_t
      """;

  private final Pattern reserved;

  CHeaderNames(boolean usesVectors) {
    String patterns = ALWAYS + (usesVectors ? WITH_VECTORS : "");
    reserved = Pattern.compile(patterns.strip().replaceAll("\\s", "|"));
  }

  /**
   * Whether only the C compiler can tell if the name is free. Jasmin programs often start a name
   * with an underscore, and so do thousands of names in the headers.
   */
  boolean isDoubtful(String name) {
    return name.startsWith("_") && !isReserved(name);
  }

  /** The name itself if it is sure to be free, and else one that is not taken yet. */
  String function(String symbol, Set<String> taken) {
    return symbol.startsWith("_") || isReserved(symbol) ? free(symbol, taken) : symbol;
  }

  /** No caller spells it, so it also avoids the capitals of the caller's own macros. */
  String parameter(String name, Set<String> taken) {
    return free(name.matches("[A-Z][^a-z]*") ? name + "_" : name, taken);
  }

  private String free(String wanted, Set<String> taken) {
    String name = wanted.startsWith("_") ? "loopc" + wanted : wanted;
    while (isReserved(name) || !taken.add(name)) {
      name += "_";
    }
    return name;
  }

  private boolean isReserved(String name) {
    return reserved.matcher(name).matches();
  }
}
