! Each kind of procedure allocates, or calls one that does.
module grid_tools
  implicit none
  real, allocatable :: cells(:)
  interface
    module subroutine refine(count)
      integer, intent(in) :: count
    end subroutine
  end interface
contains
  subroutine Make_Grid(count)
    integer, intent(in) :: count
    call nested()
  contains
    subroutine nested()
      allocate(cells(count))
    end subroutine
  end subroutine
end module

submodule (grid_tools) details
contains
  module subroutine refine(count)
    integer, intent(in) :: count
    call Make_Grid(count)
  end subroutine
end submodule

subroutine outside(count)
  use grid_tools
  integer, intent(in) :: count
  call refine(count)
end subroutine

program solver
  call outside(111)
end program
