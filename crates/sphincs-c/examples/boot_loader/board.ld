/* QEMU's LM3S6965 board. A program begins at `program_start` in flash, and has no variables outside
   its stack, so it needs no start-up code. */
ENTRY(start)

stack_top = 0x20010000;

SECTIONS
{
  .text program_start : {
    /* The vector table: the stack, the entry point, and five fault handlers that are not set. */
    LONG(stack_top)
    LONG(start | 1)
    . += 5 * 4;
    /* The CPU does not use the next word. */
    LONG(program_len)
    *(.text .text.* .rodata .rodata.*)
  }
  .ARM.exidx : { *(.ARM.exidx .ARM.exidx.*) }
  program_len = ABSOLUTE(.) - program_start;

  .data : { *(.data .data.* .bss .bss.* COMMON) }
  ASSERT(SIZEOF(.data) == 0, "nothing sets up variables")
}
