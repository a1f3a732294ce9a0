"""What people bring and take away: scenarios, house rules, rosters and exports."""
